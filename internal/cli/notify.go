package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"planroom/internal/notify"
)

// notifyFlags say where notifications may go.
type notifyFlags struct {
	pushServices                             []string
	webhookURL, webhookFormat, webhookSecret string
	webhookEvents, pushContact               string
}

func (f *notifyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.pushServices, "push-service", nil, "`ORIGIN` of a push service to allow, beside those of the common browsers")
	cmd.Flags().StringVar(&f.pushContact, "push-contact", "", "an email `ADDRESS` or https URL at which push services can reach you (default: the public URL)")
	cmd.Flags().StringVar(&f.webhookURL, "webhook-url", "", "`URL` to tell of what waits for a person, or of other --webhook-events")
	cmd.Flags().StringVar(&f.webhookEvents, "webhook-events", "",
		"`LIST` of what the webhook hears: plan, step, tool, question, failed, finished (default: the first four)")
	cmd.Flags().StringVar(&f.webhookFormat, "webhook-format", "", "the webhook's `FORMAT`: slack, ntfy or json")
	cmd.Flags().StringVar(&f.webhookSecret, "webhook-secret", "", "`SECRET` that signs json, or an access token for ntfy")
}

func (f *notifyFlags) notifyOptions() (options notify.Options, err error) {
	for _, origin := range f.pushServices {
		if err := options.PushServices.Add(origin); err != nil {
			return options, fmt.Errorf("--push-service is %q; %w", origin, err)
		}
	}
	if f.pushContact != "" {
		if options.PushContact, err = notify.ParseContact(f.pushContact); err != nil {
			return options, fmt.Errorf("--push-contact: %w", err)
		}
	}
	switch {
	case f.webhookURL != "":
		options.Webhook, err = notify.NewWebhook(f.webhookURL, f.webhookFormat, f.webhookSecret)
		if err == nil && f.webhookEvents != "" {
			err = options.Webhook.Choose(f.webhookEvents)
		}
	case f.webhookEvents != "":
		err = errors.New("--webhook-events needs --webhook-url")
	case f.webhookFormat != "" || f.webhookSecret != "":
		err = errors.New("--webhook-format and --webhook-secret need --webhook-url")
	}
	return options, err
}
