-- One row for each code on each list of CMS's planned readmission algorithm, with CCS categories spelt out as
-- their codes. A revision has rows only if all its tables are loaded: half an algorithm would mislabel returns.
-- The list named known has every diagnosis with a CCS category.
with grouped as (
    select '9' as revision, lower(kind) as kind, code, category from raw.ccs_icd9
    where file_id = any(:file_ids)
    union all
    select '10', lower(kind), code, ltrim(category, 'DXPR') from raw.ccs_icd10
    where file_id = any(:file_ids)
),

stated as (
    select '9' as revision, list || ' ' || code_type as title, code from raw.planned_icd9
    where file_id = any(:file_ids)
    union all
    select '10', lower(list), code from raw.planned_icd10_category
    where file_id = any(:file_ids)
    union all
    select '10', lower(list), code from raw.planned_icd10_code
    where file_id = any(:file_ids)
),

listed as (
    select
        revision,
        code,
        substring(title from '^(always|potentially|acute)') as list,
        case when title like '%diagnosis%' then 'dx' else 'pr' end as kind,
        title like '%ccs%' as is_category
    from stated
),

spelt_out as (
    select listed.revision, listed.list, listed.kind, listed.is_category, grouped.code
    from listed
    inner join grouped
        on (listed.revision, listed.kind, listed.code) = (grouped.revision, grouped.kind, grouped.category)
    where listed.is_category
    union all
    select revision, list, kind, is_category, code from listed
    where not is_category
),

-- Four lists of categories and two of codes.
complete as (
    select revision from spelt_out
    group by revision
    having count(distinct row(list, kind, is_category)) >= 6
)

select entry.revision, entry.list, entry.kind, entry.revision || ':' || entry.code as code
from (
    select revision, list, kind, code from spelt_out
    union all
    select revision, 'known' as list, kind, code from grouped
    where kind = 'dx'
) as entry
inner join complete on entry.revision = complete.revision
where entry.code is not null;
