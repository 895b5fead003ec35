apiVersion: batch/v1
kind: Job
metadata:
  generateName: simulate-
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/simulate:1.0
          resources:
            requests: {cpu: 1, memory: 1Gi}
