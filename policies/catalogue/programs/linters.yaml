# Checkers and generators that belong to no one language.

shellcheck, hadolint, actionlint, zizmor, yamllint, yamlfmt, taplo, typos, vale, lychee, editorconfig-checker:
  effect: run
  examples:
    shellcheck scripts/deploy.sh: run

tflint, tfsec, checkov, terraform-docs, cfn-lint, kubeconform: run
kubeval, kube-linter, ansible-lint, conftest: run
sqlfluff, squawk, spectral, swagger-cli, openapi-generator: run
openapi-generator-cli, protoc, ajv, mmdc: run
bats, shellspec, ctags, grype, syft, osv-scanner, trivy, plantuml, git-cliff: run

shfmt:
  effect: read
  operands: reads
  options:
    -w, --write: { operands: writes }
    -i, --indent, -ln: text

ast-grep:
  effect: read
  options:
    -p, --pattern, -r, --rewrite, -l, --lang: text
    -U, --update-all: { effect: edit, operands: writes }

semgrep:
  effect: run
  commands: { "ci, publish": share, login: system }

buf, redocly:
  commands:
    lint, format, build, generate, breaking, bundle, build-docs: run
    dep, mod: fetch
    push: ship
  examples:
    buf push: ship

gitleaks, trufflehog, detect-secrets:
  effect: secret
  says: Prints the credentials that it finds
