-- One row: the rules and settings that built core, and the last day, up to the as-of date, with news of any member.
select recipe, upper(news_days * datemultirange(daterange(null, :as_of, '[]'))) - 1 as last_news from core.build
where source = :source;
