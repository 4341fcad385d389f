-- In Airflow's database: whether the nightly DAG is on, and its schedule will not run it for today at once.
select not is_paused and (next_dagrun_create_after > now() or next_dagrun < :midnight)
from dag
where dag_id = :dag_id;
