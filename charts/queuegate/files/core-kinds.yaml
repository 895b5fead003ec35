# What queuegate gates and trusts with no policy. The policy's WorkloadKinds and Settings add to both.
kinds:
  - {group: "", resource: pods}
  - {group: "", resource: replicationcontrollers, holder: true}
  - {group: apps, resource: daemonsets, holder: true}
  - {group: apps, resource: deployments, holder: true}
  - {group: apps, resource: replicasets, holder: true}
  - {group: apps, resource: statefulsets, holder: true}
  - {group: batch, resource: cronjobs, holder: true}
  - {group: batch, resource: jobs}
  - {group: jobset.x-k8s.io, resource: jobsets}
  - {group: kubeflow.org, resource: mpijobs}
  - {group: kubeflow.org, resource: pytorchjobs}
  - {group: ray.io, resource: rayjobs}
links:
  - {group: ray.io, resource: rayclusters}
controllers:
  - system:kube-controller-manager
  - system:serviceaccount:kube-system:cronjob-controller
  - system:serviceaccount:kube-system:daemon-set-controller
  - system:serviceaccount:kube-system:deployment-controller
  - system:serviceaccount:kube-system:generic-garbage-collector
  - system:serviceaccount:kube-system:job-controller
  - system:serviceaccount:kube-system:namespace-controller
  - system:serviceaccount:kube-system:node-controller
  - system:serviceaccount:kube-system:pod-garbage-collector
  - system:serviceaccount:kube-system:replicaset-controller
  - system:serviceaccount:kube-system:replication-controller
  - system:serviceaccount:kube-system:statefulset-controller
  - system:serviceaccount:kube-system:ttl-after-finished-controller
  - system:serviceaccount:kueue-system:kueue-controller-manager
  - system:serviceaccount:jobset-system:jobset-controller-manager
  - system:serviceaccount:jobset-system:jobset-controller
  - system:serviceaccount:kubeflow-system:jobset-controller-manager
  - system:serviceaccount:kubeflow:training-operator
  - system:serviceaccount:mpi-operator:mpi-operator
  - system:serviceaccount:kubeflow:mpi-operator
  - system:serviceaccount:ray-system:kuberay-operator
  - system:serviceaccount:kuberay:kuberay-operator
  - system:serviceaccount:kuberay-system:kuberay-operator
