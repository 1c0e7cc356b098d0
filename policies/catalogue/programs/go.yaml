go:
  options:
    -C: folder
    -exec, -toolexec, -vettool: shell
    -tags, -run, -skip, -bench, -count, -timeout, -ldflags, -gcflags, -p, -parallel, -mod, -f: text
    -o, -coverprofile, -cpuprofile, -memprofile: writes
  commands:
    build, test, vet, generate, fmt, fix: run
    run: { operands: [script], commands: { "*@*": install } }
    tool: { operands: [tool], bare: read }
    doc, list, version, help: read
    env: { effect: read, options: { "-w, -u": system } }
    get: { effect: install, says: "Installs {operands}" }
    install:
      effect: outside
      says: Installs a program outside the project
      when: { "*@*": install }
    clean: { effect: edit, options: { "-modcache, -i": system } }
    mod:
      commands:
        tidy, download, vendor: fetch
        init, edit: edit
        graph, why, verify: read
    work: edit
  examples:
    go test -run TestDeploy ./...: run
    go build -o /usr/local/bin/app .: [run, outside]
    go run ./cmd/app status: run
    go run example.com/x@latest: install
    go mod tidy: fetch
    go get example.com/x: install
    go install example.com/x@latest: [install, outside]
    go env -w GOFLAGS=-mod=mod: system

gofmt, goimports, gofumpt, golines, gci:
  effect: read
  operands: reads
  options:
    -w: { operands: writes }
    -r, -local: text
  examples:
    gofmt -l .: read
    gofmt -s -w cmd: edit

golangci-lint, staticcheck, govulncheck, gosec, revive, errcheck, deadcode, dupl, gocyclo, gopls, golint: run
gotestsum, ginkgo, benchstat, mockgen, mockery, stringer, wire, swag, templ, air, dlv, oapi-codegen: run

sqlc:
  effect: run
  commands: { push: ship }

goreleaser:
  effect: ship
  says: Makes a release
  options:
    --snapshot: { instead: run }
  commands: { "check, build, healthcheck": run }
  examples:
    goreleaser release --clean: ship
    goreleaser release --snapshot: run
