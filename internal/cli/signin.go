package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"planroom/internal/sso"
	"planroom/server"
	"planroom/server/throttle"
)

// signInFlags say who vouches for people, and for their addresses.
type signInFlags struct {
	oidc           sso.Config
	trustedProxies []string
}

func (f *signInFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.oidc.Issuer, "oidc-issuer", "", "`URL` of an OpenID Connect provider through which people sign in")
	flags.StringVar(&f.oidc.ClientID, "oidc-client-id", "", "this server's client `ID` at the provider")
	flags.StringVar(&f.oidc.ClientSecret, "oidc-client-secret", "", "the client's `SECRET`; best given as PLANROOM_OIDC_CLIENT_SECRET")
	flags.StringSliceVar(&f.oidc.Domains, "oidc-domain", nil, "email `DOMAINS` that may sign in through the provider, or * for all")
	flags.StringVar(&f.oidc.Name, "oidc-name", "", "the provider's `NAME` on the sign-in page (default: its host)")
	flags.BoolVar(&f.oidc.TrustEmail, "oidc-trust-email", false, "admit addresses without email_verified, or with it false; only if people cannot choose their own at the provider")
	flags.StringSliceVar(&f.trustedProxies, "trusted-proxy", nil, "`ADDRESSES` or networks of proxies whose X-Forwarded-For is believed")
}

func (f *signInFlags) configure(cfg *server.Config) (err error) {
	if cfg.TrustedProxies, err = throttle.ParseProxies(f.trustedProxies); err != nil {
		return fmt.Errorf("--trusted-proxy: %w", err)
	}
	switch {
	case f.oidc.Issuer != "":
		cfg.Provider, err = sso.New(f.oidc)
	case f.oidc.ClientID != "" || f.oidc.ClientSecret != "" || f.oidc.Name != "" || len(f.oidc.Domains) > 0 || f.oidc.TrustEmail:
		err = errors.New("the --oidc flags need --oidc-issuer")
	}
	return err
}
