package env

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// writeLog plays the episode's match again with its recorded inputs. A log begins
// with the length of its match, which is known only now.
func (m *machine) writeLog(ctx context.Context) (folder string, err error) {
	s := m.score
	if s.inputs == nil || s.frames < 2 {
		return "", nil
	}
	job := session.Job{Job: s.job, Events: true}
	job.Recording, job.Origin.Inputs, s.inputs = s.inputs, nil, nil
	job.Spec.SetRecording(job.Recording)
	if s.lost == "" { // a match that timed out must do so again
		job.Spec.Frames = s.frames
	}
	if job.Folder, err = m.freshFolder(); err != nil {
		return "", err
	}
	result, err := session.Run(ctx, job)
	if err == nil && result.Outcome == telemetry.Desync {
		err = desyncError(result.Reason)
	}
	if err != nil {
		return "", fmt.Errorf("the log %s: %w", job.Folder, err)
	}
	return job.Folder, nil
}

// freshFolder numbers a machine's episodes on from those that are there, so none is replaced.
func (m *machine) freshFolder() (string, error) {
	for {
		m.logged++
		folder := filepath.Join(m.Folder, fmt.Sprintf("machine-%d-episode-%06d", m.number, m.logged))
		if err := os.Mkdir(folder, 0o777); !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
	}
}
