-- All that the reader may do. Default privileges extend it to the views that an upgrade adds.
grant connect on database :database to :role;
grant usage on schema reporting to :role;
grant select on all tables in schema reporting to :role;
alter default privileges in schema reporting grant select on tables to :role;
