# A cluster without its workers. deploy/README.md has the commands, and makes the Secret.
apiVersion: v1
kind: ConfigMap
metadata: {name: nqueens}
data:
  NQUEENS_DB: postgres://nqueens@postgres:5432/nqueens?sslmode=disable
  NQUEENS_REDIS: redis://redis:6379/0
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector:
    matchLabels: {app: postgres}
  template:
    metadata:
      labels: {app: postgres}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 70
        fsGroup: 70
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: postgres:17-alpine
          env:
            - {name: POSTGRES_USER, value: nqueens}
            - {name: POSTGRES_DB, value: nqueens}
            - {name: PGDATA, value: /var/lib/postgresql/data/17}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: POSTGRES_PASSWORD}
          readinessProbe:
            exec: {command: [pg_isready, --host, 127.0.0.1, --username, nqueens]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: 256Mi}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {app: postgres}
  ports: [{port: 5432}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: redis}
spec:
  strategy: {type: Recreate} # two at once would split the queue
  selector:
    matchLabels: {app: redis}
  template:
    metadata:
      labels: {app: redis}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7-alpine
          # The scheduler rebuilds the queue from Postgres, so nothing is saved.
          command:
            - sh
            - -c
            - |
              exec redis-server - <<END
              requirepass "$REDISCLI_AUTH"
              maxmemory-policy noeviction
              save ""
              END
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: nqueens, key: REDIS_PASSWORD}
          readinessProbe:
            exec: {command: [redis-cli, -e, ping]}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 64Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata: {name: redis}
spec:
  selector: {app: redis}
  ports: [{port: 6379}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: scheduler}
spec:
  strategy: {type: Recreate} # an upgrade must stop the old one first
  selector:
    matchLabels: {app: scheduler}
  template:
    metadata:
      labels: {app: scheduler}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: scheduler
          image: nqueens:latest
          args: [scheduler, --listen, ":8080"]
          envFrom: [{configMapRef: {name: nqueens}}]
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: POSTGRES_PASSWORD}
            - name: NQUEENS_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: REDIS_PASSWORD}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
# Plain HTTP. For machines outside, put an Ingress that does TLS in front of it.
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gateway
          image: nqueens:latest
          args: [gateway, --listen, ":8080"]
          envFrom: [{configMapRef: {name: nqueens}}]
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: POSTGRES_PASSWORD}
            - name: NQUEENS_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: REDIS_PASSWORD}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {app: gateway}
  ports: [{port: 8080}]
---
# It has no login, so reach it with: kubectl port-forward deployment/dashboard 8080
apiVersion: apps/v1
kind: Deployment
metadata: {name: dashboard}
spec:
  selector:
    matchLabels: {app: dashboard}
  template:
    metadata:
      labels: {app: dashboard}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: dashboard
          image: nqueens:latest
          args: [dashboard, --listen, ":8080"]
          envFrom: [{configMapRef: {name: nqueens}}]
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: POSTGRES_PASSWORD}
            - name: NQUEENS_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: nqueens, key: REDIS_PASSWORD}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
