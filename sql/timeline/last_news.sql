-- One row: the last day, up to the as-of date, on which anything that is known of a member changed.
select upper(news_days * datemultirange(daterange(null, :as_of, '[]'))) - 1 from core.build
where source = :source;
