-- Notes what core was built from.
insert into core.build (source, recipe, file_ids)
values (:source, :recipe, cast(:file_ids as integer[]))
on conflict (source) do update set recipe = excluded.recipe, file_ids = excluded.file_ids;
