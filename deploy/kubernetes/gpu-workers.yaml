# One card a pod, working through a gateway. deploy/README.md has the commands, and makes the Secret.
apiVersion: apps/v1
kind: Deployment
metadata: {name: gpu-worker}
spec:
  replicas: 1
  strategy: {type: Recreate} # there may be no spare card for a new pod
  selector:
    matchLabels: {app: gpu-worker}
  template:
    metadata:
      labels: {app: gpu-worker}
    spec:
      # Time to deliver the last subtotals, since the outbox goes with the pod.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: nqueens:cuda
          # For a gateway elsewhere, give its https:// address and drop --allow-http.
          args: [worker, --gateway, "http://gateway:8080", --allow-http, --kernel, cuda, --host, $(NODE), --listen, ":8080"]
          env:
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - name: NQUEENS_TOKEN
              valueFrom:
                secretKeyRef: {name: nqueens-token, key: token}
          # The port opens once the driver has compiled the kernel, and the card has passed its test.
          startupProbe:
            tcpSocket: {port: 8080}
            failureThreshold: 60
          # Not /healthz, which fails in an outage of the gateway: a restart would not mend that.
          livenessProbe:
            tcpSocket: {port: 8080}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {nvidia.com/gpu: 1}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/nqueens}
      volumes:
        - {name: state, emptyDir: {}}
