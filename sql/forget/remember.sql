insert into ledger.forgotten (source, kind, digest)
select :source, :kind, ledger.digest_of(given.id, installation.secret)
from unnest(cast(:ids as text[])) as given (id)
cross join ledger.installation as installation
where given.id is not null
on conflict do nothing;
