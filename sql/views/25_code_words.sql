-- The kind of service that a CPT or HCPCS code stands for. The words of each code are the AMA's, and are not shipped.
create or replace function core.service_kind(code text) returns text
language sql immutable parallel safe as $$
    select case
        when code ~ '^\d{4}F$' then 'quality measure'
        when code ~ '^\d{4}T$' then 'emerging technology'
        when code ~ '^\d{4}U$' then 'laboratory test'
        when code ~ '^\d{5}$' then case
            when code < '02000' then 'anaesthesia'
            when code in ('36415', '36416') then 'blood draw'
            when code < '10000' then null
            when code < '70000' then 'surgery or procedure'
            when code between '77261' and '77799' then 'radiation therapy'
            when code < '80000' then 'imaging'
            when code < '90000' then 'laboratory test'
            when code between '90460' and '90759' then 'vaccination'
            when code between '90785' and '90899' then 'psychiatry'
            when code between '90935' and '90999' then 'dialysis'
            when code between '92920' and '93998' then 'heart or vessel test or treatment'
            when code between '96360' and '96549' then 'injection or infusion'
            when code between '97010' and '97799' then 'physical or occupational therapy'
            when code between '99201' and '99215' then 'office visit'
            when code between '99217' and '99239' then 'hospital visit'
            when code between '99281' and '99285' then 'emergency visit'
            when code between '99291' and '99292' then 'critical care'
            when code between '99304' and '99318' then 'nursing facility visit'
            when code between '99381' and '99429' then 'preventive visit'
            when code between '99201' and '99499' then 'other visit'
            else 'other medicine'
        end
        when code ~ '^A0\d{3}$' then 'ambulance'
        when code ~ '^[ABEKL]\d{4}$' then 'equipment or supplies'
        when code ~ '^D\d{4}$' then 'dental service'
        when code ~ '^H\d{4}$' then 'behavioural health service'
        when code ~ '^J\d{4}$' then 'drug given by a clinician'
        when code ~ '^P\d{4}$' then 'laboratory test or blood product'
        when code ~ '^V\d{4}$' then 'vision or hearing service'
        when code ~ '^[A-Z]\d{4}$' then 'other service'
    end
$$;

-- The department that a UB-04 revenue code stands for.
create or replace function core.department(code text) returns text
language sql immutable parallel safe as $$
    select coalesce(
        case
            when code = '0001' then 'total of the bill'
            when code between '0022' and '0024' then 'prospective payment'
            when code between '0100' and '0169' then 'room and board'
            when code between '0200' and '0219' then 'intensive or coronary care'
            when code between '0300' and '0319' then 'laboratory'
            when code between '0420' and '0449' then 'physical, occupational or speech therapy'
            when code between '0510' and '0529' then 'clinic'
            when code between '0550' and '0609' then 'care at home'
            when code between '0800' and '0809' or code between '0820' and '0859' then 'dialysis'
            when code between '0900' and '0919' then 'behavioural health'
            when code between '0960' and '0989' then 'professional fees'
        end,
        case left(code, 3)
            when '017' then 'nursery'
            when '025' then 'pharmacy'
            when '026' then 'infusion'
            when '027' then 'supplies'
            when '028' then 'oncology'
            when '029' then 'equipment'
            when '032' then 'x-ray'
            when '033' then 'radiation or chemotherapy'
            when '034' then 'nuclear medicine'
            when '035' then 'CT scan'
            when '036' then 'operating room'
            when '037' then 'anaesthesia'
            when '038' then 'blood'
            when '039' then 'blood'
            when '040' then 'other imaging'
            when '041' then 'respiratory therapy'
            when '045' then 'emergency room'
            when '046' then 'lung function'
            when '048' then 'cardiology'
            when '049' then 'day surgery'
            when '054' then 'ambulance'
            when '061' then 'MRI'
            when '063' then 'pharmacy'
            when '065' then 'hospice'
            when '071' then 'recovery room'
            when '072' then 'labour and delivery'
            when '073' then 'ECG'
            when '074' then 'EEG'
            when '075' then 'gastrointestinal services'
            when '076' then 'treatment or observation room'
            when '077' then 'preventive care'
            when '092' then 'other tests'
            when '094' then 'other therapy'
        end,
        case when code is not null then 'other' end
    )
$$;
