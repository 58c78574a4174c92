apiVersion: v2
name: refloat
description: Says which Cluster API clusters are stuck and why, and offers the safe way out.
type: application
version: 0.2.0
appVersion: 0.2.0
keywords: [cluster-api, dashboard, on-call]
