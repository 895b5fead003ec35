apiVersion: queuegate.io/v1
kind: Test
metadata: {name: kueue-add-on}
spec:
  namespace: team
  user: alice
  file: job.yaml
  state: kueue.yaml
  cases:
    - name: a Job gets a wall time and a ttl, and is left to Kueue
      expect:
        verdict: allow
        queue: team-user-queue
        fields: {/spec/activeDeadlineSeconds: 86400, /spec/ttlSecondsAfterFinished: 604800}
    - name: a person's ninth GPU waits
      existing: [{count: 2}]
      expect: {verdict: hold, codes: [held]}
    - name: while other people go on
      existing: [{user: bob, count: 2}]
      expect: {verdict: allow}
    - name: a pod larger than a node is refused, though Kueue's quota would hold it
      patch:
        spec:
          template:
            spec:
              containers: [{name: main, image: cuda, resources: {limits: {cpu: 200, nvidia.com/gpu: 1}}}]
      expect: {verdict: deny}
    - name: a namespace without the LocalQueue is refused
      namespace: other
      patch: {metadata: {labels: {kueue.x-k8s.io/queue-name: other-user-queue}}}
      expect: {verdict: deny, codes: [queue-unknown]}
