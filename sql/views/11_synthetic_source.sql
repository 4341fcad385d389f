-- One row for each source whose members are made up: CMS's DE-SynPUF, and whatever `claimwatch generate` wrote.
-- Its marker is recorded after its files, so they count for as long as one is in use, even if the marker goes.
create or replace view ledger.synthetic_source as
select 'cms_synpuf' as source
union
select marker.source
from ledger.file as marker
where
    marker.path = 'synthetic.json'
    and (
        marker.status = 'ignored'
        or exists (
            select 1 from ledger.live_file as file
            where file.source = marker.source and file.file_id < marker.file_id
        )
    );
