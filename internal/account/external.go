package account

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"strings"

	"planroom/internal/wire"
)

// External is a person for whom an identity provider has vouched.
type External struct {
	Issuer, Subject string
	Name, Email     string
}

// userID depends on issuer and subject alone, since an email address can pass to
// someone else. Being derived, it makes rival first sign-ins one account.
//
// So such an account is never merged with an invited one, and a new issuer makes new accounts.
func (e External) userID() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", e.Issuer, e.Subject))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:wire.IDLength])
}

// name returns the first of the provider's names that is fit to show.
func (e External) name() string {
	for _, name := range []string{e.Name, e.Email} {
		if name, err := checkName(name); err == nil {
			return name
		}
	}
	return "New person"
}

// SignInExternal returns the secret for the cookie of such a person's browser.
// Their first sign-in makes their account, which is not an administrator's.
func (a *Accounts) SignInExternal(ctx context.Context, who External, device string) (string, error) {
	id := who.userID()
	user, err := a.users.Update(ctx, id, func(user *User, found bool) (err error) {
		if !found {
			*user, err = a.newcomer(ctx, id, who.name())
		}
		user.Email = who.Email
		return err
	})
	if err != nil {
		return "", err
	}
	return a.newBrowser(ctx, user, device, "")
}
