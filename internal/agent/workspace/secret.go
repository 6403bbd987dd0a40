package workspace

import (
	"path"
	"regexp"
	"strings"
)

var (
	// secretName matches the end of a path, in lower case.
	secretName = regexp.MustCompile(`(?s)(^|/)(` + strings.Join([]string{
		`\.env\.[^/]*`, `[^/]*\.env`, `\.envrc`, `\.dev\.vars`,
		`id_(rsa|dsa|ecdsa|ed25519)([_-][^/.]*)?(\.(bak|old|orig))?`, `ssh_host_[^/]*_key`,
		`[^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|tfvars\.json)`, `[^/]*\.tfstate(\.[^/]*)?`,
		`[._]netrc`, `\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf)`,
		`\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|xml|csv|txt|properties))?`,
		`(client_secret|service[_-]account)[^/]*\.json`, `kubeconfig`, `\.kube/config`, `\.docker/config\.json`,
	}, "|") + `)$`)
	// sampleName matches the base name of a file that shows the form of a .env file.
	sampleName = regexp.MustCompile(`^(\.env(\..*)?\.(example|sample|template)|(example|sample|template)\.env)$`)

	// Each of these begins with plain text, which makes searching for it quick.
	privateKey    = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`)
	planroomToken = regexp.MustCompile(`pr_[a-z]+_[a-z2-7]{16}_[a-z2-7]{26}`)
)

// isSecretName reports whether a path is one under which keys or passwords are usually kept. The
// content of such a file is not sent in a diff, attached to a plan or committed.
func isSecretName(name string) bool {
	name = strings.ToLower(name)
	return secretName.MatchString(name) && !sampleName.MatchString(path.Base(name))
}

// holdsSecret reports whether a file has a private key or a Planroom token in it. No other secret
// is recognised, so one in a changed line, or within three lines of one, is sent with the diff.
func holdsSecret(content []byte) bool {
	return privateKey.Match(content) || planroomToken.Match(content)
}
