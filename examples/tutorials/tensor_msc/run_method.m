% Run the method on data.mat, which holds a cell X of d x N views.
load data.mat
for v = 1:numel(X)
    X{v} = NormalizeData(X{v});
end
tic;
S = tensor_msc(X, 0.1);
seconds = toc;
save('-v7', 'result.mat', 'S', 'seconds');
