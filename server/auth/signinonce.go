package auth

import (
	"context"
	"net/http"

	"planroom/internal/account"
	"planroom/internal/wire"
	"planroom/planmode"
)

// FormRequest returns what a reload or a second tap has in common with the form that
// a request posts. It is empty for a form that has no key.
func FormRequest(r *http.Request) account.Request {
	if r.PostFormValue("key") == "" {
		return ""
	}
	return account.Request(Credential(r) + " " + r.URL.Path + "?" + r.PostForm.Encode())
}

// signInOnce spends a link or a code, and returns the secret for the cookie. Taps that arrive together get the same one.
func (a *Auth) signInOnce(r *http.Request, spend func(context.Context) (string, error)) (string, error) {
	secret, repeated, err := a.accounts.Once(r.Context(), FormRequest(r), account.SignInReceiptLife, spend)
	if repeated {
		if _, err = a.accounts.AuthenticateBrowser(r.Context(), secret); signedOut(err) {
			err = planmode.Refuse(wire.CodeUnauthorized, "This link or code has been used, and that sign-in has ended. Get a new one.")
		}
	}
	return secret, err
}

// admitAgain reports whether a form is the second tap of one that signed in, and if so
// admits it. The first has spent the link or code, and its reply may never have arrived.
func (a *Auth) admitAgain(w http.ResponseWriter, r *http.Request) bool {
	secret, _, _ := a.accounts.Recall(r.Context(), FormRequest(r)) // any failure leaves no secret
	if _, err := a.accounts.AuthenticateBrowser(r.Context(), secret); err != nil {
		return false
	}
	a.admit(w, r, secret)
	return true
}
