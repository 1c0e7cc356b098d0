# What runs in a container is judged as if it ran here, since it may reach the same data.

docker-compose, podman-compose: &compose
  options:
    -f, --file: { value: text, when: { "*prod*, *staging*": ship } }
    -p, --project-name, --profile, --env-file, --progress, --ansi: text
    --project-directory: folder
  commands:
    ps, ls, logs, top, images, port, version, events, stats: read
    config, convert:
      effect: secret
      says: Prints the services' settings, with their credentials
      options:
        -q, --quiet, --services, --volumes, --images, --profiles, --no-interpolate:
          instead: read
    up, create:
      effect: run
      options: { "-V, --renew-anon-volumes": destroy }
    start, stop, restart, pause, unpause, kill, wait, watch: run
    build: { effect: run, options: { --push: ship } }
    pull: fetch
    down, rm:
      effect: run
      options:
        -f, --force: flag
        -v, --volumes: { instead: destroy, says: Deletes the services' volumes }
        --rmi: { value: text, effect: destroy }
    exec, run:
      effect: run
      operands: [text, command]
      reader: container
      options: &inside
        -e, --env, --env-file, -u, --user, -w, --workdir, --name, -p, --publish, -l, --label, --index: text
        -v, --volume: text
        --entrypoint: { value: text, effect: unknown }
        --privileged:
          effect: system
          says: Gives a container the run of this machine
        --cap-add, --device, --security-opt, --pid, --ipc, --userns, --volumes-from:
          value: text
          effect: system
    cp: &copies { operands: [reads, writes], effect: run }
    push, publish: &pushes { effect: ship, says: "Pushes the image {1}" }
  examples:
    docker-compose up -d: run
    docker compose -f dev.yml logs -f api: read
    docker compose down: run
    docker compose down -v: destroy
    docker compose exec -T api pytest: run
    docker compose exec db psql -U app -c 'drop table users': [run, destroy]

docker, podman, nerdctl:
  bare: read
  options:
    -H, --host, --context, --connection, --url:
      value: text
      effect: ship
      says: Acts on another machine's containers
    --config, --log-level, -l: text
  harmless: -D --debug -v --version
  commands:
    <<: &container
      ps, ls, list, logs, top, port, stats, diff, wait: read
      inspect: &inspect
        effect: secret
        says: Prints a container's settings, with their credentials
        options:
          -f, --format:
            value: text
            when:
              "*.State*, *.NetworkSettings*, *.Mounts*, *.Id*, *.Name*, *.Image*, *.Labels*":
                instead: read
              "*Env*, *.Config}*, *.Config }*, *json .}*, *{{.}}*": secret
      run, create:
        effect: run
        operands: [text, command]
        reader: container
        options:
          <<: *inside
          --network, --net, --platform, --add-host, -h, --hostname, -m, --memory, --cpus, --gpus, --pull: text
          --restart, --shm-size, --tmpfs, --ulimit, --expose, --health-cmd, --health-interval, --dns: text
          --mount: text
          --cidfile: writes
        harmless: &attaching >-
          -d --detach -i --interactive -t --tty --rm --init --read-only -q --quiet -P --publish-all -a= --attach=
          --network-alias= --link= --ip= --cap-drop= --group-add= --memory-swap= --memory-reservation= -c=
          --cpu-shares= --cpuset-cpus= --pids-limit= --stop-timeout= --stop-signal= --log-driver= --log-opt=
          --health-retries= --health-timeout= --health-start-period= --no-healthcheck --label-file= --sig-proxy
          --runtime= --replace --detach-keys=
      exec:
        effect: run
        operands: [text, command]
        options: *inside
        harmless: *attaching
        reader: container
      start, unpause: run
      # The containers on a machine are not all the project's.
      stop, restart, kill, pause, update, rename:
        effect: system
        says: "Stops or changes the container {operands}"
      rm, remove, prune: &deletes
        effect: destroy
        says: Deletes containers or their data
      cp: *copies
    container: { commands: *container }
    compose: *compose
    version, info, images, history, events: read
    search, pull: fetch
    build: &build
      effect: run
      options:
        --push: { effect: ship, says: Pushes an image }
        -o, --output, --cache-to:
          value: text
          when: { "*registry*, *push*": ship, "/*, ~*, *dest=/*": outside }
        --ssh:
          { value: text, effect: secret, says: Lends your SSH keys to a build }
        -t, --tag, -f, --file, --build-arg, --target, --platform: text
    buildx, builder:
      effect: system
      commands:
        build, bake: *build
        ls, inspect, version, du: read
        prune, rm: destroy
        imagetools: { effect: ship, commands: { inspect: fetch } }
    tag, commit: run
    save, export: { effect: run, options: { "-o, --output": writes } }
    load, import: install
    push: *pushes
    rmi: destroy
    image:
      commands:
        ls, list, inspect, history: read
        pull: fetch
        build: *build
        tag: run
        push: *pushes
        rm, remove, prune: destroy
    volume, network:
      commands:
        ls, list, inspect: read
        create, connect: run
        rm, remove, prune: *deletes
    system: { commands: { "df, info, events": read, "prune, reset": *deletes } }
    manifest: { effect: ship, commands: { inspect: fetch } }
    context, machine, plugin:
      effect: system
      commands: { "ls, list, show, inspect": read }
    stack, service, swarm, node, secret:
      effect: ship
      commands: { "ls, ps, logs": fetch }
    login, logout: system
  examples:
    docker ps -a: read
    docker build -t app .: run
    docker run --rm -v "$PWD:/app" node:22 npm test: [edit, run]
    docker run --rm -v ../other:/work alpine true: [run, outside]
    docker run --privileged alpine true: [run, system]
    docker run --cgroupns host alpine true: [run, unknown]
    docker run somebody/tool: [run, install]
    docker buildx build --push -t acme/app .: [run, ship]
    docker inspect -f '{{.State.Status}}' api: read
    docker inspect api: secret
    docker exec -w /data api rm app.db: [run, edit, destroy]
    docker volume rm data: destroy
    docker system prune -af: destroy

colima, limactl, orb, orbctl, minikube, kind, k3d, vagrant, multipass:
  effect: system
  when: { "delete, destroy, prune, reset": destroy }
  commands:
    status, list, ls, version, ip, logs: read
  examples:
    colima status: read
    kind delete cluster: [destroy, system]

skopeo, crane, oras, cosign:
  effect: ship
  commands: { "inspect, ls, list-tags, manifest, digest, verify": fetch }
