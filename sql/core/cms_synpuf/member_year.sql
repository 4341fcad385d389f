-- One statement for each summary row. It describes the whole year, so it dates itself 31 December.
select
    file.file_id,
    file.delivered_on,
    file.precedence,
    make_date(summary.year, 12, 31) as dated_on,
    summary.member_id,
    summary.year,
    concat_ws(
        '|',
        case when summary.sp_alzhdmta = 1 then 'dementia' end,
        case when summary.sp_chf = 1 then 'heart failure' end,
        case when summary.sp_chrnkidn = 1 then 'chronic kidney disease' end,
        case when summary.sp_cncr = 1 then 'cancer' end,
        case when summary.sp_copd = 1 then 'COPD' end,
        case when summary.sp_depressn = 1 then 'depression' end,
        case when summary.sp_diabetes = 1 then 'diabetes' end,
        case when summary.sp_ischmcht = 1 then 'ischaemic heart disease' end,
        case when summary.sp_osteoprs = 1 then 'osteoporosis' end,
        case when summary.sp_ra_oa = 1 then 'arthritis' end,
        case when summary.sp_strketia = 1 then 'stroke or TIA' end,
        case when summary.esrd = 'Y' then 'end-stage renal disease' end
    ) as conditions,
    summary.part_a_months,
    summary.part_b_months,
    summary.hmo_months,
    summary.part_d_months,
    summary.inpatient_paid,
    summary.outpatient_paid,
    summary.professional_paid
from raw.synpuf_beneficiary as summary
inner join build_file as file on summary.file_id = file.file_id;
