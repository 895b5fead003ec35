# Kubernetes' own kinds that queuegate gates. The custom ones are in built-in-kinds.json and in the policy.
kinds:
  - {group: "", resource: pods}
  - {group: "", resource: replicationcontrollers, templateOwner: true}
  - {group: apps, resource: daemonsets, templateOwner: true}
  - {group: apps, resource: deployments, templateOwner: true}
  - {group: apps, resource: replicasets, templateOwner: true}
  - {group: apps, resource: statefulsets, templateOwner: true}
  - {group: batch, resource: cronjobs, templateOwner: true}
  - {group: batch, resource: jobs}
