apiVersion: batch/v1
kind: Job
metadata:
  generateName: train-
spec:
  activeDeadlineSeconds: 7200
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/train:1.0
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {nvidia.com/gpu: 1}
