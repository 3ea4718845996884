package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/web"
)

// webFlags ask for the page on which a person plays.
type webFlags struct {
	on   bool
	port uint16
}

func (f *webFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&f.on, "web", false, usage+", on a page whose address is printed")
	cmd.Flags().Uint16Var(&f.port, "web-port", 0, "serve that page on this `PORT` of 127.0.0.1 (default any free one)")
}

func (f *webFlags) check(cmd *cobra.Command) error {
	if cmd.Flags().Changed("web-port") && !f.on {
		return usageErrorf("--web-port needs --web")
	}
	return nil
}

func announcePage(cmd *cobra.Command, page *web.Page) {
	fmt.Fprintf(cmd.ErrOrStderr(), "open this address in a browser, and press a key there to begin:\n%s\n", page.Address)
}

// closePage tells the page of an error that left no other ending. A stop before the start is an interruption.
func closePage(page *web.Page, ending web.Ending, err error) error {
	if errors.Is(err, context.Canceled) {
		ending, err = web.Ending{Headline: "stopped before the start"}, errInterrupted
	} else if ending.Headline == "" {
		ending = web.Ending{Headline: "failed", Lines: []string{fmt.Sprint(err)}}
	}
	page.Close(ending)
	return err
}
