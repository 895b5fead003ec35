apiVersion: queuegate.io/v1
kind: Test
metadata: {name: gpu-service}
spec:
  namespace: team
  user: alice
  file: job.yaml
  cases:
    - name: a GPU Job gets A100 nodes, a wall time and its creator's name
      expect:
        verdict: allow
        queue: team-user-queue
        flavors: [gpu-a100]
        codes: []
        fields:
          /spec/activeDeadlineSeconds: 432000
          /spec/template/metadata/labels/shsuser: alice
          /spec/template/spec/nodeSelector/nvidia.com~1gpu.product: NVIDIA-A100-SXM4-40GB
    - name: a CPU Job gets no selector
      patch: {spec: {template: {spec: {containers: [{name: main, image: registry.example/etl}]}}}}
      expect: {verdict: allow, flavors: [default-flavor], fields: {/spec/template/spec/nodeSelector: null}}
    - name: the larger model can be asked for
      patch: {spec: {template: {spec: {nodeSelector: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}}}}
      expect: {verdict: allow, flavors: [gpu-a100-80gb]}
    - name: a misspelt model is refused
      patch: {spec: {template: {spec: {nodeSelector: {nvidia.com/gpu.product: NVIDIA-A100-SMX4-40GB}}}}}
      expect: {verdict: deny, codes: [no-flavor]}
    - name: a Job with no queue is refused
      patch: {metadata: {labels: null}}
      expect: {verdict: deny, codes: [queue-missing]}
    - name: another project's queue is unknown here
      namespace: other
      expect: {verdict: deny, codes: [queue-unknown]}
    - name: twelve GPUs fit
      existing: [{user: bob, count: 2}]
      expect: {verdict: allow}
    - name: more are refused while those run
      existing: [{user: bob, count: 3}]
      expect: {verdict: deny, codes: [over-limit]}
    - name: sixteen GPUs never fit
      patch: {spec: {parallelism: 4}}
      expect: {verdict: deny, codes: [never-fits]}
    - name: an image from elsewhere is refused
      patch: {spec: {template: {spec: {containers: [{name: main, image: busybox}]}}}}
      expect: {verdict: deny, codes: [requirement]}
    - name: the project's own volumes pass
      patch:
        spec:
          template:
            spec:
              volumes:
                - {name: data, persistentVolumeClaim: {claimName: pvc-team-data}}
                - {name: scratch, emptyDir: {}}
      expect: {verdict: allow}
    - name: another project's volume is refused
      patch: {spec: {template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: pvc-other-data}}]}}}}
      expect: {verdict: deny, codes: [requirement]}
