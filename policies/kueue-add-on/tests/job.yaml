apiVersion: batch/v1
kind: Job
metadata:
  generateName: train-
  labels:
    kueue.x-k8s.io/queue-name: team-user-queue
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/train:1.0
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {nvidia.com/gpu: 4}
