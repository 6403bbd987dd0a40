package drift

import "strings"

// among reports whether word is in a list that has a space before and after each entry.
func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// isExtension reports whether ext is a usual extension of a file. It leaves out those that more
// often end a field's name or a host's, such as log, env, data and io.
func isExtension(ext string) bool {
	return among(ext, " astro bash bat bzl c cc cfg cjs clj cmake conf cpp cs cshtml csproj css csv cts cxx dart ejs elm erb erl ex exs"+
		" fs gd glsl go gql gradle graphql groovy h hbs hcl hpp hs htm html ini ipynb j2 java jl jpg js json jsonc jsonl jsx kt kts"+
		" less lua md mdc mdx mjs mk ml mts nim nix pdf php plist png prisma proto ps1 py pyi razor rb rs rst sass scala scss sh sln sol"+
		" sql svelte svg swift templ tex tf tfvars tmpl toml ts tsv tsx twig txt vue xaml xml yaml yml zig zsh ")
}

// isUsualFile knows the common files that [isExtension] would miss, such as Makefile and go.mod.
func isUsualFile(name string) bool {
	return strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, "Dockerfile.") || manifestOf(name) != "" ||
		among(name, " Makefile GNUmakefile Dockerfile Containerfile Jenkinsfile Justfile justfile Gemfile Rakefile Procfile Pipfile Podfile"+
			" Brewfile Caddyfile Vagrantfile CODEOWNERS go.mod go.work .env .envrc .gitignore .gitattributes .gitmodules .dockerignore"+
			" .editorconfig .npmrc .nvmrc .babelrc .eslintrc .eslintignore .prettierrc .prettierignore .htaccess .bashrc .zshrc .tool-versions ")
}

// isDocument knows the files that people name without their extension.
func isDocument(word string) bool {
	return among(word, " README CHANGELOG CONTRIBUTING LICENSE NOTICE ")
}

// isProduct knows the libraries whose names look like a file's.
func isProduct(name string) bool {
	stem, found := strings.CutSuffix(strings.ToLower(name), ".js")
	return found && among(stem, " alpine angular anime auth babylon backbone chart cytoscape d3 day discord electron ember ethers express fabric"+
		" highlight hls leaflet mermaid moment nest next nextauth node nuxt p5 passport pdf pixi plotly react reveal socket solid"+
		" tensorflow three tone transformers video vue web3 xterm ")
}

// isUsualFolder knows the folders that are found at the top of many projects.
func isUsualFolder(name string) bool {
	return among(name, " .github app apps bin cmd crates doc docs internal lib libs packages pkg scripts spec src test tests ")
}

// isSystemFolder knows how an absolute path to a project begins, as opposed to a route.
func isSystemFolder(name string) bool {
	return among(name, " ~ Users Volumes home mnt opt private root srv tmp usr var work workspace workspaces ")
}

// isMarker knows the labels that a file's name follows, as in "[MODIFY]" and "File:".
func isMarker(word string) bool {
	return among(strings.ToLower(word), " create delete directory edit file files folder modify new rename ")
}

// isFolderNoun knows the words that make a folder of the name beside them.
func isFolderNoun(word string) bool {
	return among(strings.ToLower(word), " crate dir directory folder package ")
}

// startsRun reports whether word, after previous, starts a command that only reads or runs its arguments.
func startsRun(previous, word string) bool {
	return among(word, " cd curl eslint grep jest ls mocha mypy npx phpunit pytest rg rspec ruff tsc unittest vitest ") ||
		among(word, " bench build check clippy lint run test vet ") &&
			among(previous, " bazel bun cargo deno dotnet flutter go golangci-lint gradle make mix mvn npm playwright pnpm swift uv yarn ")
}

// isInterpreter knows the commands whose argument is a script to run.
func isInterpreter(word string) bool { return among(word, " bash node python python3 ruby sh ") }

// changesFolders knows the commands that make, move or remove the folders that they are given.
func changesFolders(word string) bool { return among(word, " mkdir mv rm rmdir ") }

// manifestOf returns the file from which a lock file is made, or "" for any other name.
func manifestOf(lock string) string {
	switch lock {
	case "go.sum":
		return "go.mod"
	case "go.work.sum":
		return "go.work"
	case "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb":
		return "package.json"
	case "poetry.lock", "uv.lock", "pdm.lock":
		return "pyproject.toml"
	case "Cargo.lock":
		return "Cargo.toml"
	case "Gemfile.lock", "Pipfile.lock", "Podfile.lock":
		return strings.TrimSuffix(lock, ".lock")
	case "composer.lock", "deno.lock":
		return strings.TrimSuffix(lock, ".lock") + ".json"
	case "pubspec.lock":
		return "pubspec.yaml"
	case "mix.lock":
		return "mix.exs"
	case "flake.lock":
		return "flake.nix"
	case "Package.resolved":
		return "Package.swift"
	}
	return ""
}

// sharesLock knows the manifests of which several, in a project's subfolders, can have one lock file.
func sharesLock(name string) bool {
	return among(name, " Cargo.toml deno.json mix.exs package.json pubspec.yaml pyproject.toml ")
}
