// Loops, switches and jumps.

__global__ void early_returns(int *out, int *in, int n) {
    int i = threadIdx.x;
    if (i >= n)
        return;
    if (in[i] > 4) {
        out[i] = 1;
        if (in[i] > 11)
            return;
        out[i] += 2;
    }
    for (int j = 0; j < n; j++)
        for (int k = 0; k < j; k++) {
            if (k == 2)
                continue;
            if (in[j] + in[k] == i)
                return;
            out[i] += 4;
        }
    out[i] += 1000;
}

#define FROM(start) for (start;;)

__global__ void missing_clauses(int *out, int *in, int n) {
    int k = 0, sum = 0;
    bool done = false;
    for (; k < n;)
        sum += in[k++];
    for (;; done = ++k > 20)
        if (done)
            break;
    for (done = false; /* ; */;)
        if (++sum % 7 == 0)
            break;
    for (; !done; done = sum % 5 == 0)
        sum++;
    FROM(k = 3) {
        if (k++ > n)
            break;
    }
    out[threadIdx.x] = sum * 100 + k;
}

__global__ void conditions_with_effects(int *out, int *in, int n) {
    int k = n, sum = 0;
    while (k-- > 0) {
        if (in[k] & 1)
            continue;
        sum += k;
    }
    do {
        if (sum % 3 == 0)
            continue;
        sum += 5;
    } while (++k < threadIdx.x % 4 && k < 9);
    while (int rest = sum % 4)
        sum += rest == 3 ? 1 : 5;
    bool flag = false;
    if (int twice = 2 * n; twice > 9)
        sum += twice;
    if (flag = n > 2; n < 9)
        sum += flag;
    if (n > 4)
        flag = true;
    else
        flag = false;
    if (int odd = n & 1)
        sum += odd;
    out[threadIdx.x] = sum * 2 + flag;
}

__global__ void switches(int *out, int *in, int n) {
    int sum = 0;
    for (int k = 0; k < n; k++) {
        switch (in[k + threadIdx.x]) {
        case 0:
        case 1: sum += 1; [[fallthrough]];
        default:
            sum *= 3;
            if (sum & 4)
                break;
        case 5: sum += 7; break;
        case 6: continue;
        case 7: {
            switch (k & 1) {
            case 1: sum = 0; break;
            default: sum += 2;
            }
        }
        case 8:
            while (sum > 5)
                if ((sum /= 2) == 6)
                    break;
            break;
        case 15: out[threadIdx.x] = -sum; return;
        }
        sum = sum % 1000 + 1;
    }
    switch (2) {
    case 1: sum = 0;
    case 2: sum += 1;
    case 3: sum += 2; break;
    default: sum = 0;
    }
    out[threadIdx.x] = sum;
}

__global__ void once_and_ranges(int *out, int *in, int n) {
    int values[12] = {n, 2}, sum = 0;
    for (int &value : values) {
        do {
            if (in[sum & 15] > 9)
                break;
            value += ++sum;
        } while (0);
        sum++;
    }
    for (float value : values)
        sum += value / 2;
    out[threadIdx.x] = sum;
}
