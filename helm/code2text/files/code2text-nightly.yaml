# Written by `python -m workflows`. Edit workflows/ or steps/, not this file.
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: code2text-nightly
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 3
  schedules:
  - 30 4 * * *
  startingDeadlineSeconds: 3600
  successfulJobsHistoryLimit: 3
  timezone: Etc/UTC
  workflowSpec:
    arguments:
      parameters:
      - name: set
        value: run=nightly-{{=sprig.dateInZone('2006-01-02', sprig.toDate('2006-01-02T15:04:05Z07:00', workflow.scheduledTime), 'Etc/UTC')}} seed={{=sprig.dateInZone('20060102', sprig.toDate('2006-01-02T15:04:05Z07:00', workflow.scheduledTime), 'Etc/UTC')}}
    workflowTemplateRef:
      name: code2text
