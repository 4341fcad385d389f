"""Starts and stops the local Postgres and Airflow."""
