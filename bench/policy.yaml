# The policy of every benchmark. rego/ says the same for OPA and conftest.
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: default-flavor}
spec:
  maxPerPod: {nvidia.com/gpu: 0}
---
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: gpu-a100}
spec:
  nodeLabels: {nvidia.com/gpu.present: "true", nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB}
  maxPerPod: {cpu: 192, memory: 890Gi, nvidia.com/gpu: 8}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: "${namespace}-user-queue"}
spec:
  flavors: [default-flavor, gpu-a100]
  defaults: {wallTime: 5d}
  require:
    wallTime: {max: 7d}
    image: {matches: ["registry.example/*"]}
  limits:
    # Room for 100,000 Jobs.
    - max: {cpu: 400000, memory: 200Ti, nvidia.com/gpu: 200000}
