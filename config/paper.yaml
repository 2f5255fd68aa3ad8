# Both papers to the letter, on an HCP download:
#
#   snakemake --cores N --configfile config/paper.yaml \
#     --config input=HCP_FOLDER "fingerprint={atlas: {labels: GLASSER.dlabel.nii}}"
#
# The two bandwidths let the estimator carry the class label (docs/methods.md). The surrogate
# control is no part of the papers, and stays on so that the scores show this.
denoise:
  strategy: motion-wm-csf

quality:
  max_mean_fd_mm: null

network:
  scale: run

classification:
  atlas: {regions: desikan84}
  classes:
    - name: motor
      select: {task: MOTOR, run: RL}
      events: [lh, rh, lf, rf, t]
      bandwidth_seconds: 9.0
    - name: wm
      select: {task: WM, run: RL}
      events: [2bk_body, 2bk_faces, 2bk_places, 2bk_tools]
      bandwidth_seconds: 12.6
  peak: representative
  features: [hks, avg, eigenvector, hits, pagerank, betweenness]
  times: all
  grouped: false

fingerprint:
  atlas: {regions: glasser360}
  test: {task: REST1, run: LR}
  retest: {task: REST2, run: LR}
  connectomes: [pearson]

projection:
  synthetic: true
