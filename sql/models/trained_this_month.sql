-- One row for each scorer whose training was tried in the month, up to the date.
select distinct scorer from models.training
where source = :source and dated_on between core.month_of(:as_of) and :as_of;
