dotnet:
  bare: read
  options:
    -c, --configuration, -f, --framework, -r, --runtime, --filter, --project, -v, --verbosity, --logger: text
    -o, --output: writes
  commands:
    "build, test, run, watch, format, clean, pack, csharpier, *.dll": run
    # It writes to a folder, unless a profile or a registry says otherwise.
    publish, msbuild: &publish
      effect: run
      when: { "*PublishProfile*, *Container*, *Deploy*": ship }
      options:
        -p, --property, -t, --target:
          value: text
          when: { "*PublishProfile*, *Container*, *Deploy*": ship }
    restore: fetch
    list: read
    sln, remove: edit
    new: { effect: edit, commands: { install: install } }
    add: { effect: edit, when: { package: { instead: install } } }
    package:
      effect: install
      commands: { "list, search": fetch, remove: edit }
    tool, workload:
      effect: install
      options: { "-g, --global": system }
      commands:
        list, search: { effect: read, options: { "-g, --global": flag } }
        restore: fetch
        run: { operands: [tool] }
    nuget: { effect: system, commands: { "push, delete": ship, list: read } }
    user-secrets: secret
    dev-certs: system
    ef:
      options: { "-s, --startup-project, -p, --context": text }
      commands:
        migrations, dbcontext: run
        database: { effect: ship, commands: { drop: destroy } }
  examples:
    dotnet test -c Release: run
    dotnet add src/App package Serilog: install
    dotnet ef database drop -f: destroy
    dotnet nuget push app.nupkg: ship
    dotnet publish -p:PublishProfile=Azure: [run, ship]

msbuild: *publish
nuget:
  commands:
    restore, list, search: fetch
    pack: run
    install: install
    push, delete: ship
