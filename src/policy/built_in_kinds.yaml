# The custom kinds that need no WorkloadKind in a policy. One with the same group and kind replaces these.
# A controller's namespace is never a glob: anyone could make an account of that name in their own.
apiVersion: queuegate.io/v1
kind: WorkloadKind
metadata: {name: jobset}
spec:
  group: jobset.x-k8s.io
  version: v1alpha2
  kind: JobSet
  resource: jobsets
  podSets:
    - each: /spec/replicatedJobs/*
      template: /template/spec/template
      counts: [/replicas, /template/spec/parallelism]
      atMost: /template/spec/completions
  suspend: /spec/suspend
  wallTime: /spec/replicatedJobs/*/template/spec/activeDeadlineSeconds
  retries: /spec/replicatedJobs/*/template/spec/backoffLimit
  ttl: /spec/ttlSecondsAfterFinished
  finished: {conditions: [Completed, Failed]}
  controllers:
    - system:serviceaccount:jobset-system:jobset-controller-manager
    - system:serviceaccount:jobset-system:jobset-controller
    - system:serviceaccount:kubeflow-system:jobset-controller-manager
---
apiVersion: queuegate.io/v1
kind: WorkloadKind
metadata: {name: pytorchjob}
spec:
  group: kubeflow.org
  version: v1
  kind: PyTorchJob
  resource: pytorchjobs
  podSets:
    - {each: /spec/pytorchReplicaSpecs/*, template: /template, counts: [/replicas]}
  suspend: /spec/runPolicy/suspend
  wallTime: /spec/runPolicy/activeDeadlineSeconds
  retries: /spec/runPolicy/backoffLimit
  ttl: /spec/runPolicy/ttlSecondsAfterFinished
  finished: {conditions: [Succeeded, Failed]}
  controllers:
    - system:serviceaccount:kubeflow:training-operator
---
apiVersion: queuegate.io/v1
kind: WorkloadKind
metadata: {name: mpijob}
spec:
  group: kubeflow.org
  version: v2beta1
  kind: MPIJob
  resource: mpijobs
  podSets:
    - {each: /spec/mpiReplicaSpecs/*, template: /template, counts: [/replicas]}
  suspend: /spec/runPolicy/suspend
  wallTime: /spec/runPolicy/activeDeadlineSeconds
  retries: /spec/runPolicy/backoffLimit
  ttl: /spec/runPolicy/ttlSecondsAfterFinished
  finished: {conditions: [Succeeded, Failed]}
  controllers:
    - system:serviceaccount:mpi-operator:mpi-operator
    - system:serviceaccount:kubeflow:mpi-operator
---
apiVersion: queuegate.io/v1
kind: WorkloadKind
metadata: {name: rayjob}
spec:
  group: ray.io
  version: v1
  kind: RayJob
  resource: rayjobs
  podSets:
    - {each: /spec/rayClusterSpec/headGroupSpec, template: /template}
    - {each: /spec/rayClusterSpec/workerGroupSpecs/*, template: /template, counts: [/replicas, /numOfHosts]}
    - template: /spec/submitterPodTemplate
      when: {field: /spec/submissionMode, equals: K8sJobMode}
      defaultRequests: {cpu: 500m, memory: 200Mi}
  suspend: /spec/suspend
  wallTime: /spec/activeDeadlineSeconds
  retries: /spec/backoffLimit
  finished: {field: /status/jobDeploymentStatus, values: [Complete, Failed, ValidationFailed]}
  controllers:
    - system:serviceaccount:ray-system:kuberay-operator
    - system:serviceaccount:kuberay:kuberay-operator
    - system:serviceaccount:kuberay-system:kuberay-operator
  via:
    - {group: ray.io, version: v1, kind: RayCluster, resource: rayclusters}
