apiVersion: queuegate.io/v1
kind: Test
metadata: {name: batch}
spec:
  namespace: lab
  user: alice
  file: job.yaml
  cases:
    - name: a Job goes through the line, with four hours
      expect: {verdict: allow, queue: batch, fields: {/spec/activeDeadlineSeconds: 14400, /spec/suspend: true}}
    - name: a user's 48th CPU starts
      existing: [{count: 47}]
      expect: {verdict: allow}
    - name: the 49th waits
      existing: [{count: 48}]
      expect: {verdict: hold, codes: [held]}
    - name: but not for another user's
      existing: [{count: 48, user: bob}]
      expect: {verdict: allow}
    - name: more than a user may ever run is refused
      patch: {spec: {parallelism: 49}}
      expect: {verdict: deny, codes: [never-fits]}
    - name: so is a wall time of more than three days
      patch: {spec: {activeDeadlineSeconds: 259201}}
      expect: {verdict: deny, codes: [requirement]}
    - name: express gives fifteen minutes
      patch: &express {metadata: {labels: {kueue.x-k8s.io/queue-name: express}}}
      expect: {verdict: allow, queue: express, fields: {/spec/activeDeadlineSeconds: 900}}
    - name: and runs one Job of a user at a time
      patch: *express
      existing: [{patch: *express}]
      expect: {verdict: hold, codes: [held]}
