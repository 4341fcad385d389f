-- The rows of one file, for one of so many parts of the members.
select :columns from :table
where file_id = :file_id and (:parts = 1 or mod(abs(hashtextextended(member_id, 0)), :parts) = :part);
