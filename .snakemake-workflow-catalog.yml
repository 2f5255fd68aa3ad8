usage:
  mandatory-flags:
    desc: Without a study file and an input, the workflow runs a simulated example.
    flags: null
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
