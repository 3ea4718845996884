package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/web"
)

// playByHand opens no socket until the person is ready, so that no match begins without them.
func (f *peerFlags) playByHand(cmd *cobra.Command, job udp.Job) error {
	return f.web.playMatch(cmd, &job.Job, job.Spectate, func(page *web.Match) (session.Result, error) {
		if job.Notify = page.Note; !job.Spectate {
			job.Live = page.Live()
		}
		result, err := f.play(cmd, job)
		return result.Result, err
	})
}
