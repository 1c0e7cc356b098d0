# Any cluster may be one that others depend on.

kubectl, oc:
  options:
    -n, --namespace, --context, --cluster, --kubeconfig, --user, --as, --as-group, --token: text
    -s, --server:
      {
        value: text,
        effect: unknown,
        says: Takes the cluster's credentials to another server,
      }
    -l, --selector, -c, --container, -o, --output, --field-selector, --request-timeout, --sort-by, -v: text
  commands:
    # The kind of resource must be known, since it could be `secret`.
    get:
      options:
        --raw, -f, --filename, -k, --kustomize: { value: text, effect: unknown }
      commands:
        "*secret*": &secrets { effect: secret, says: Reads a cluster's secrets }
        "*": { effect: fetch, when: { "secret*/*": *secrets } }
    describe, logs, top, events, explain, diff, wait, version: fetch
    cluster-info, api-resources, api-versions: fetch
    kustomize: run
    auth: { effect: ship, commands: { "can-i, whoami": fetch } }
    config:
      effect: system
      commands:
        current-context, get-contexts, get-clusters, get-users: read
        view: { effect: read, options: { "--raw, --flatten": secret } }
    rollout: { effect: ship, commands: { "status, history": fetch } }
    create: { effect: ship, commands: { token: secret } }
    apply, patch, replace, edit, set, scale, autoscale, label, annotate, taint, expose, run:
      effect: ship
      says: Changes a cluster
      options: { "--prune, --force": destroy }
    cordon, uncordon, drain, certificate, debug, attach, cp: ship
    exec: { effect: ship, says: "Runs a command in {1}" }
    port-forward, proxy:
      effect: system
      says: Opens a way from this machine into a cluster
    delete: { effect: destroy, says: "Deletes {operands} from a cluster" }
  examples:
    kubectl -n prod get pods -o wide: fetch
    kubectl logs -f api-0: fetch
    kubectl get secret db -o yaml: secret
    kubectl get pods,secrets -o json: secret
    kubectl get pod/a secret/db: [fetch, secret]
    kubectl get "$KIND" -o yaml: unknown
    kubectl config view --raw: secret
    kubectl apply -f k8s/: ship
    kubectl -n prod delete pod api-0: destroy

helm:
  options:
    -n, --namespace, --kube-context, --kubeconfig, -f, --values, --set: text
    --post-renderer: script
  commands:
    lint, template, package, create, unittest: run
    version, env: read
    list, ls, status, history, search, show: fetch
    pull:
      { effect: fetch, options: { "-d, --destination, --untardir": writes } }
    dependency, dep: fetch
    repo:
      effect: system
      commands: { "list, ls": read, "update, up": fetch }
    get: secret
    plugin: { effect: install, commands: { list: read } }
    install, upgrade, rollback, push, test:
      effect: ship
      says: "Changes the release {1}"
    uninstall, delete, del, un:
      effect: destroy
      says: "Uninstalls {operands} from a cluster"
  examples:
    helm template app ./chart: run
    helm upgrade --install app ./chart: ship
    helm -n prod uninstall app: destroy

kustomize: { commands: { "build, version": run, "edit, create": edit } }
kubectx, kubens: { effect: system, bare: read }
stern: fetch

helmfile, skaffold, tilt, flux, istioctl, linkerd, velero, eksctl, kops:
  effect: ship
  when: { "delete, destroy, uninstall, down": destroy }
  commands:
    version, status, get, list, logs, check, analyze, lint: fetch

argocd:
  commands:
    version: fetch
    app, appset, proj, cluster, repo:
      effect: ship
      commands:
        list, get, history, diff, logs, wait: fetch
        delete, rm: destroy
    account, admin: [ship, secret]
  examples:
    argocd app sync web: ship
