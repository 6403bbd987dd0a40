version: "2"

run:
  build-tags: [agents]

linters:
  default: none
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - govet
    - ineffassign
    - misspell
    - nolintlint
    - revive
    - staticcheck
    - unconvert
    - unparam
    - unused
    - usestdlibvars
  settings:
    # Which package may import which. A strict list allows nothing else; a lax
    # one allows whatever it does not deny. Tests may import anything.
    depguard:
      rules:
        main:
          files: ["${base-path}/main.go"]
          list-mode: strict
          allow: [$gostd, planroom/internal/cli$]
        standalone:
          files: ["${base-path}/planmode/**", "${base-path}/hub/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: planroom/, desc: planmode and hub import nothing of ours}
        markdown:
          files: ["${base-path}/internal/markdown/**", "!$test"]
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/flowchart, planroom/internal/textfile, planroom/internal/wire]
          deny:
            - {pkg: planroom/, desc: "markdown knows only the types of planmode, and how to draw a flowchart"}
        plandiff:
          files: ["${base-path}/internal/plandiff/**", "!$test"]
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/markdown, planroom/internal/textfile, planroom/internal/wire]
          deny:
            - {pkg: planroom/, desc: plandiff compares only what markdown renders}
        diffhtml:
          files: ["${base-path}/internal/diffhtml/**", "!$test"]
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/markdown, planroom/internal/plandiff]
          deny:
            - {pkg: planroom/, desc: diffhtml draws only the hunks that it is handed}
        termtext:
          files: ["${base-path}/internal/termtext/**", "!$test"]
          list-mode: lax
          allow: [planroom/internal/markdown]
          deny:
            - {pkg: planroom/, desc: termtext knows only what a program printed}
        lint:
          files: ["${base-path}/internal/lint/**", "!$test"]
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/markdown]
          deny:
            - {pkg: planroom/, desc: lint knows only a plan's text and its steps}
        store:
          files: ["${base-path}/internal/store/**", "!${base-path}/internal/store/monitor/**", "!$test"]
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/porttest, planroom/internal/store, planroom/internal/textfile, planroom/internal/wire]
          deny:
            - {pkg: planroom/, desc: a store knows only the types of planmode}
        session:
          files: ["${base-path}/internal/session/**", "!$test"]
          list-mode: lax
          allow:
            - planroom/planmode
            - planroom/internal/drift
            - planroom/internal/filediff
            - planroom/internal/lint
            - planroom/internal/markdown
            - planroom/internal/store$
            - planroom/internal/textfile
            - planroom/internal/wire
          deny:
            - {pkg: planroom/, desc: "session uses planmode, what its rules are handed, and the store's interfaces"}
        services:
          files:
            - ${base-path}/internal/account/**
            - ${base-path}/internal/inbox/**
            - ${base-path}/internal/notify/**
            - ${base-path}/internal/backup/**
            - ${base-path}/internal/bookmark/**
            - ${base-path}/internal/presence/**
            - "!$test"
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/retryafter, planroom/internal/store$, planroom/internal/textfile, planroom/internal/wire]
          deny:
            - {pkg: planroom/, desc: declare a small interface here instead}
        monitor:
          files: ["${base-path}/internal/store/monitor/**", "!$test"]
          list-mode: lax
          allow: [planroom/internal/metrics, planroom/internal/store$]
          deny:
            - {pkg: planroom/, desc: the monitor knows only the store's interfaces and the metrics}
        above-services:
          files:
            - ${base-path}/internal/history/**
            - ${base-path}/internal/roster/**
            - ${base-path}/internal/reviews/**
            - ${base-path}/internal/sharing/**
            - ${base-path}/internal/sso/**
            - "!$test"
          list-mode: lax
          allow:
            - planroom/planmode
            - planroom/internal/account
            - planroom/internal/inbox
            - planroom/internal/roster
            - planroom/internal/session
            - planroom/internal/store$
            - planroom/internal/textfile
            - planroom/internal/wire
          deny:
            - {pkg: planroom/, desc: "these build on sessions, accounts and lists, and know nothing of pages or agents"}
        salvage:
          files: ["${base-path}/internal/salvage/**", "!$test"]
          list-mode: lax
          allow:
            - planroom/internal/account
            - planroom/internal/backup
            - planroom/internal/inbox
            - planroom/internal/session
            - planroom/internal/store/bolt
          deny:
            - {pkg: planroom/, desc: salvage knows only the embedded store and the services whose records it mends}
        server:
          files: ["${base-path}/server/**", "!$test"]
          list-mode: lax
          allow: [planroom/internal/store/monitor]
          deny:
            - {pkg: planroom/internal/agent, desc: the server never runs a tool or calls a model}
            - {pkg: planroom/internal/cli, desc: only main imports the command line}
            - {pkg: planroom/internal/e2e, desc: only tests import the rig}
            - {pkg: planroom/internal/store/, desc: the command line picks the store's back end}
        views:
          files: ["${base-path}/views/**", "${base-path}/static/**", "!$test"]
          list-mode: lax
          allow:
            - planroom/planmode
            - planroom/static
            - planroom/views
            - planroom/internal/diffhtml
            - planroom/internal/drift
            - planroom/internal/plandiff
            - planroom/internal/markdown
            - planroom/internal/termtext
            - planroom/internal/textfile
            - planroom/internal/wire
          deny:
            - {pkg: planroom/, desc: views draw only what they are handed}
        agent:
          files: ["${base-path}/internal/agent/**", "!$test"]
          list-mode: lax
          allow:
            - planroom/planmode
            - planroom/internal/agent
            - planroom/internal/drift
            - planroom/internal/example
            - planroom/internal/markdown
            - planroom/internal/retryafter
            - planroom/internal/textfile
            - planroom/internal/wire
          deny:
            - {pkg: planroom/, desc: agents reach the server only through its public API}
        # Every package that has no rule above, a new one included.
        leaves:
          files:
            - ${base-path}/*/**
            - "!${base-path}/{hub,planmode,server,static,views}/**"
            - "!${base-path}/internal/{account,agent,backup,bench,bookmark,cli,diffhtml,e2e,history,inbox,lint,markdown}/**"
            - "!${base-path}/internal/{notify,plandiff,presence,reviews,roster,salvage,session,sharing,sso,store,termtext}/**"
            - "!$test"
          list-mode: lax
          allow: [planroom/planmode, planroom/internal/textfile, planroom/internal/wire]
          deny:
            - {pkg: planroom/, desc: give this package a rule in .golangci.yml}
    errcheck:
      # Nothing useful can follow when these fail.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*github.com/coder/websocket.Conn).CloseNow
    govet:
      enable: [nilness, unusedwrite]
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    paths: ['_templ\.go$']
    rules:
      # websocket.Dial closes the handshake's body itself.
      - linters: [bodyclose]
        source: websocket\.Dial\(

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [planroom]
  exclusions:
    paths: ['_templ\.go$']

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
