"""The works that the methods paragraph can cite, by the words that it cites them with."""

REFERENCES = {
    "Amico and Goñi 2018": "Amico E, Goñi J (2018). The quest for identifiability in human "
    "functional connectomes. Scientific Reports 8, 8254.",
    "Breiman 2001": "Breiman L (2001). Random forests. Machine Learning 45, 5-32.",
    "Chung et al. 2016": "Chung AW, Pesce E, Monti RP, Montana G (2016). Classifying HCP "
    "task-fMRI networks using heat kernels. Pattern Recognition in Neuroimaging.",
    "Duong-Tran et al. 2024": "Duong-Tran D, Magsino M, Goñi J, Shen L (2024). Preserving human "
    "large-scale brain connectivity fingerprint identifiability with random projections. IEEE "
    "International Symposium on Biomedical Imaging.",
    "Monti et al. 2014": "Monti RP, Hellyer P, Sharp D, Leech R, Anagnostopoulos C, Montana G "
    "(2014). Estimating time-varying brain connectivity networks from functional MRI time series. "
    "NeuroImage 103, 427-443.",
    "Pedregosa et al. 2011": "Pedregosa F et al. (2011). Scikit-learn: machine learning in Python. "
    "Journal of Machine Learning Research 12, 2825-2830.",
}
