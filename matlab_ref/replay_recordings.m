function replay_recordings(recordings, folder)
%REPLAY_RECORDINGS  Run our solvers on the inputs of the authors' recordings.
%   Each result is saved in folder under its recording's name, ready to be compared with it.
solvers = { ...
    'lt_msc',  @(X, r) lt_msc_released(X, r.lambda)
    'tsvdmsc', @(X, r) t_svd_msc(X, r.lambda)
    'wtnnm',   @(X, r) t_svd_msc(X, r.lambda, r.beta)};
for name = {'toy_sorted.mat', 'toy_shuffled.mat'}
    data = load(fullfile(recordings, 'cases', name{1}));
    for i = 1:size(solvers, 1)
        [prefix, solve] = solvers{i, :};
        file = [prefix '__' name{1}];
        out = solve(data.X, load(fullfile(recordings, file)));
        save(fullfile(folder, file), '-v7', '-struct', 'out');
    end
end
end
