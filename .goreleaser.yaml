# `make release` builds into dist/ and publishes nothing.
version: 2
project_name: reins

before:
  hooks:
    - sh -ec 'mkdir -p .cache/completions; for each in bash:reins.bash zsh:_reins fish:reins.fish powershell:reins.ps1; do go run ./cmd/reins completion ${each%:*} > .cache/completions/${each#*:}; done'

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./cmd/reins
    # Without cgo one Linux binary serves glibc and musl.
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/reins/reins/internal/base/config.version={{ .Version }}"]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  - formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    files: [README.md, docs/*, {src: .cache/completions/*, dst: completions, strip_parent: true}]

nfpms:
  - formats: [deb]
    description: Drive Chrome from the shell
    maintainer: The reins project
    section: devel
    suggests: [chromium-headless-shell, ffmpeg]
    contents:
      - {src: .cache/completions/reins.bash, dst: /usr/share/bash-completion/completions/reins}
      - {src: .cache/completions/_reins, dst: /usr/share/zsh/vendor-completions/_reins}
      - {src: .cache/completions/reins.fish, dst: /usr/share/fish/vendor_completions.d/reins.fish}
      - {src: README.md, dst: /usr/share/doc/reins/README.md}
      - {src: docs/*, dst: /usr/share/doc/reins/docs/}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
