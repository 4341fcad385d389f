"""The pages for working the lists in a browser. The Airflow plugin mounts them behind its login."""
