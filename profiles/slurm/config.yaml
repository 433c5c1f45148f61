# docs/clusters.md says how to add an account and a partition, and how these numbers were measured.
executor: slurm
jobs: 100
latency-wait: 60
# A second attempt gets twice the memory and time, and a third three times.
retries: 2
# A failed job publishes nothing. Cleaning up after it could only remove a later run's result.
keep-incomplete: true

# A batch is drawn and fitted in one cluster job, so its data are on disk only while that runs.
groups:
  generate_data: batch
  fit_learner: batch

# Memory in MB and time in minutes. Both cover the Snakemake processes around each job.
default-resources: &light {mem_mb: 1000 * attempt, runtime: 5 * attempt, disk_mb: 0}
# Every rule is named, since a user's account or partition replaces all of default-resources.
set-resources:
  assess_dataset: {mem_mb: 4000 * attempt, runtime: 60 * attempt, disk_mb: 0}
  compile_engine: &fitting {mem_mb: 1500 * attempt, runtime: 15 * attempt, disk_mb: 0}
  fit_bound: *fitting
  fit_example: *fitting
  fit_learner: *fitting
  try_intervals: *fitting
  audit_paper: *light
  draw_diagram: *light
  generate_bound: *light
  generate_data: *light
  generate_example: *light
  judge_bound: *light
  judge_law: *light
  make_table: *light
  plot_allocation: *light
  plot_bound: *light
  plot_cells: *light
  plot_coverage: *light
  plot_forest: *light
  plot_normality: *light
  plot_pruning: *light
  plot_regressions: *light
  plot_samples: *light
  present_study: *light
  regress_cells: *light
  report_dataset: *light
  summarise_study: *light
  tabulate_allocation: *light
  tabulate_bound: *light
  tabulate_coverage: *light
  tabulate_errors: *light
  verify: *light
  write_manifest: *light
  write_report: *light
