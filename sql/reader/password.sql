-- The role's password: the stored one, else the one given.
with made as (
    insert into ledger.reader (role, password) values (:role, :password)
    on conflict do nothing
    returning password
)

select password from made
union all
select password from ledger.reader
where role = :role;
