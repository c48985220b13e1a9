apiVersion: v2
name: code2text
description: The code2text pipeline on Argo Workflows, and the services that it uses
type: application
version: 0.1.0
appVersion: 0.1.0
