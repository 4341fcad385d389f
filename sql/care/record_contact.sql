insert into scores.contact (
    source, member_id, outcome, assignee, next_contact_on, is_follow_up, note, recorded_by, as_of, last_admitted_at
)
values (
    :source, :member_id, :outcome, :assignee, :next_contact_on, :is_follow_up, :note, :by, :as_of, :last_admitted_at
);
